// Without this script every row stands open, in its first order.
function setOpen(opener, open) {
  opener.setAttribute("aria-expanded", open);
  document.getElementById(opener.getAttribute("aria-controls")).hidden = !open;
}

function sortBy(header) {
  const table = header.closest("table");
  const ascending = header.getAttribute("aria-sort") !== "ascending";
  for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const cell = (body) => body.rows[0].cells[header.cellIndex];
  const compare = (a, b) =>
    a.dataset.value && b.dataset.value
      ? a.dataset.value - b.dataset.value
      : a.textContent.trim().localeCompare(b.textContent.trim());
  // What is unknown comes last, either way round.
  const order = (a, b) => ("unknown" in a.dataset) - ("unknown" in b.dataset) || compare(a, b) * (ascending ? 1 : -1);
  table.append(...[...table.tBodies].sort((a, b) => order(cell(a), cell(b))));
}

function openTarget() {
  const opener = document.querySelector(":target .opener");
  if (opener) {
    setOpen(opener, true);
    opener.focus();
  }
}

for (const opener of document.querySelectorAll(".opener")) {
  const isOpen = () => opener.getAttribute("aria-expanded") === "true";
  setOpen(opener, isOpen());
  opener.addEventListener("click", () => setOpen(opener, !isOpen()));
}
for (const button of document.querySelectorAll("thead button")) {
  button.addEventListener("click", () => sortBy(button.parentNode));
}
addEventListener("hashchange", openTarget);
openTarget();
