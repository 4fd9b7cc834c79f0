file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE spare::spare)
endforeach()

# Only the baseline is compiled for this processor; the library chooses at run time.
target_compile_options(bench_direct_coverage PRIVATE -O3 -march=native -fno-math-errno)
