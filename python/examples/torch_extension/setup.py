"""A PyTorch extension whose kernel takes its policy, and its nvcc flags, from archpolicy."""

import os

import archpolicy
from setuptools import setup  # type: ignore[import-untyped, import-not-found, unused-ignore]
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

# PyTorch adds no -gencode flags of its own once it sees these.
architectures = os.environ.get("TORCH_CUDA_ARCH_LIST") or "8.0+PTX 9.0a"
extension = CUDAExtension(
    "scale_extension",
    ["module.cpp", "scale.cu"],
    include_dirs=[archpolicy.get_include()],
    extra_compile_args={"nvcc": archpolicy.gencode(architectures, dialect="pytorch", compress="size")},
)
setup(name="scale_extension", version="1.0", ext_modules=[extension], cmdclass={"build_ext": BuildExtension})
