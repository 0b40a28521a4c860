// Stops a source that archpolicy_source_architectures could not see from being built for nvcc's default GPU.
#if !defined(ARCHPOLICY_DETAIL_SOURCE_HAS_GENCODE)
#error "archpolicy: this file has no architectures. Name it in the target's own sources, with no generator expression."
#endif
