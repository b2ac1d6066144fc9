def page_count(items, per_page):
    if items < 0 or per_page < 1:
        raise ValueError(items, per_page)
    return items // per_page + 1
