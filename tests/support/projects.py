"""Small projects whose tests need more than the commit."""

import subprocess
import sys

from tests.support.programs import require

WITHOUT_PLUGINS = "[pytest]\naddopts = --disable-plugin-autoload\n"
SECRET = "sk-0123456789abcdefghijklmnopqrstuvwxyz-ABCDEFGH"
NEEDS_ENV = {
    ".gitignore": ".env\n*.local\n",
    "config.py": """
        import glob
        VALUES = dict(line.strip().split("=") for file in glob.glob(".e*") for line in open(file))
    """,
}


def extension_returning(value):
    return {
        "fast.c": f"""
            #include <Python.h>
            static PyModuleDef fast = {{PyModuleDef_HEAD_INIT, "fast"}};
            PyMODINIT_FUNC PyInit_fast(void) {{
                PyObject *module = PyModule_Create(&fast);
                PyModule_AddIntConstant(module, "ONE", {value});
                return module;
            }}
        """
    }


EXTENSION = {
    ".gitignore": "build/\n*.so\n",
    "setup.py": "from setuptools import *\nsetup(py_modules=[], ext_modules=[Extension('fast', ['fast.c'])])",
    "test_fast.py": "import fast\ndef test_one(): assert fast.ONE == 1",
    **extension_returning(1),
}


def build_in_place(repo):
    require("cc")
    subprocess.run([sys.executable, "setup.py", "-q", "build_ext", "--inplace"], cwd=repo.path, check=True)
