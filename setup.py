"""Compiles the kernels. KEYTURN_CHECKED=1 adds bounds checks and the address and undefined-behaviour sanitizers."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CHECKED = os.environ.get("KEYTURN_CHECKED") == "1"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []
THREADS = [] if sys.platform == "win32" else ["-pthread"]
SHARED_HEADERS = Path("src/keyturn/solver/search")

if sys.platform == "win32":
    # Without the macro, a std::mutex crashes if another package has loaded an older C++ runtime.
    FLAGS = ["/std:c++20", "/O2", "/utf-8", "/D_DISABLE_CONSTEXPR_MUTEX_CONSTRUCTOR"]
elif CHECKED:
    FLAGS = ["-std=c++17", "-O1", "-g1", "-UNDEBUG", "-fno-wrapv", *SANITIZERS]
else:
    FLAGS = ["-std=c++17", "-O3", "-g0", "-DNDEBUG"]  # no -march: a wheel must run on any processor


def headers_for(kernel: Path) -> list[str]:
    if SHARED_HEADERS.parent not in kernel.parents:
        return []
    return sorted({path.as_posix() for folder in (SHARED_HEADERS, kernel.parent) for path in folder.rglob("*.hpp")})


class BuildKernels(build_ext):
    def run(self) -> None:
        self.parallel = os.cpu_count()
        if self.inplace:  # an editable install would build in a temporary folder, and `make` would then compile again
            self.build_lib = "build/inplace"
        super().run()


extensions = [
    Extension(
        ".".join(path.with_suffix("").parts[1:]),
        [path.as_posix()],
        language="c++",
        include_dirs=["src/keyturn/solver"],
        depends=headers_for(path),
        extra_compile_args=FLAGS + THREADS,
        extra_link_args=SANITIZERS + THREADS,
    )
    for path in sorted(Path("src").rglob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        extensions,
        build_dir="build/cython-checked" if CHECKED else "build/cython",
        include_path=["src"],
        quiet=True,
        nthreads=(os.cpu_count() or 1) if sys.platform == "linux" and sys.version_info < (3, 14) else 0,  # needs fork
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
            "autotestdict": False,
            "binding": False,
        },
    ),
    cmdclass={"build_ext": BuildKernels},
)
