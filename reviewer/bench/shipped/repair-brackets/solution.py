PARTNERS = {")": "(", "]": "[", "}": "{"}


def is_balanced(text):
    opened = []
    for character in text:
        if character in PARTNERS.values():
            opened.append(character)
        elif character in PARTNERS and opened.pop() != PARTNERS[character]:
            return False
    return True
