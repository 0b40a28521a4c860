# bench_sweep times what a user gets. bench_sweep_own times our kernel at every length, and bench_sweep_routes fits the
# lines of the route table to that.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/retune/sweep/*.cu)
archpolicy_add_benchmark(sweep main.cu ${sources})
archpolicy_add_benchmark(sweep_own main.cu ${sources})
target_compile_definitions(bench_sweep_own PRIVATE SWEEP_OWN_KERNELS)
archpolicy_add_benchmark(sweep_routes routes.cpp)
