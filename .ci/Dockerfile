# What .ci/run expects: Debian 12, a CUDA toolkit, CMake and micromamba. It needs no GPU.
FROM debian:12
COPY --from=nvidia/cuda:13.0.1-devel-ubuntu24.04 /usr/local/cuda-13.0 /usr/local/cuda
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/micromamba
ENV PATH=/usr/local/cuda/bin:$PATH LD_LIBRARY_PATH=/usr/local/cuda/lib64
RUN apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates cmake g++ git \
    && git config --system safe.directory /archpolicy
