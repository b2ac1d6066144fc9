// Without this script every row stands open, in its first order.
function setOpen(opener, open) {
  opener.setAttribute("aria-expanded", open);
  document.getElementById(opener.getAttribute("aria-controls")).hidden = !open;
}

function isOpen(opener) {
  return opener.getAttribute("aria-expanded") === "true";
}

function compareCells(a, b) {
  if (a.dataset.value && b.dataset.value) return a.dataset.value - b.dataset.value;
  return a.textContent.trim().localeCompare(b.textContent.trim(), undefined, { numeric: true });
}

// `ranked` holds the table's bodies in their first order, which also settles ties.
function sortBy(header, ranked) {
  const ascending = header.getAttribute("aria-sort") !== "ascending";
  for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  // Only in the ranking do similar changes stand together, under their heading.
  const table = header.closest("table");
  const isRanking = ascending && "ranking" in header.dataset;
  table.classList.toggle("resorted", !isRanking);
  if (isRanking) {
    table.append(...ranked);
    return;
  }
  const cell = (body) => body.rows[0].cells[header.cellIndex];
  // What is unknown comes last, either way round.
  const order = (a, b) => ("unknown" in a.dataset) - ("unknown" in b.dataset) || compareCells(a, b) * (ascending ? 1 : -1);
  const rows = ranked.filter((body) => !body.classList.contains("family"));
  table.append(...rows.sort((a, b) => order(cell(a), cell(b))));
}

// Opens, marks and focuses what the address points at.
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  document.querySelector(".target")?.classList.remove("target");
  if (!target) return null;
  target.classList.add("target");
  target.closest("details")?.setAttribute("open", "");
  const opener = target.querySelector(".opener");
  if (opener) setOpen(opener, true);
  else target.tabIndex = -1;
  (opener ?? target).focus({ preventScroll: true });
  return target;
}

// A link works again when the address names its target already.
function follow(event) {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  location.hash = link.getAttribute("href");
  reveal().scrollIntoView();
}

for (const opener of document.querySelectorAll(".opener")) {
  setOpen(opener, isOpen(opener));
  opener.closest("tr").addEventListener("click", (event) => {
    const isSelecting = event.target !== opener && event.currentTarget.contains(getSelection().anchorNode) && !getSelection().isCollapsed;
    if (!isSelecting) setOpen(opener, !isOpen(opener));
  });
}
for (const table of document.querySelectorAll("table")) {
  const ranked = [...table.tBodies];
  for (const button of table.querySelectorAll("thead button")) {
    button.addEventListener("click", () => sortBy(button.parentNode, ranked));
  }
}
addEventListener("click", follow);
addEventListener("hashchange", reveal);
reveal()?.scrollIntoView();
