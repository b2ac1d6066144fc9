def rotate(items, steps):
    return items[-steps:] + items[:-steps]
