def parse_settings(text):
    settings = {}
    for line in text.splitlines():
        if line.strip() and not line.startswith("#"):
            key, value = line.split("=")
            settings[key.strip()] = value.strip()
    return settings
