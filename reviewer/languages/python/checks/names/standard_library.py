"""The top-level modules of the standard library."""

import sys

# With what other versions of Python have, so that the answer is the same whichever one runs us.
STANDARD_LIBRARY = sys.stdlib_module_names | {
    *("annotationlib", "compression", "profiling", "_typeshed", "__main__", "test", "distutils", "imp"),
    *("aifc", "asynchat", "asyncore", "audioop", "cgi", "cgitb", "chunk", "crypt", "imghdr", "lib2to3"),
    *("mailcap", "msilib", "nis", "nntplib", "ossaudiodev", "pipes", "smtpd", "sndhdr", "spwd", "sunau"),
    *("telnetlib", "uu", "xdrlib"),
}
