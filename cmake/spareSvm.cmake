# Defines spare::libsvm and spare::dlib, each if its library is found, and sets spare_NAME_FOUND.
# The build and the installed package both read this file, so each machine looks for itself.

function(spare_optional_library name header library)
  string(TOUPPER SPARE_${name} prefix)
  find_path(${prefix}_INCLUDE_DIR ${header} PATH_SUFFIXES ${name})
  find_library(${prefix}_LIBRARY ${library})
  mark_as_advanced(${prefix}_INCLUDE_DIR ${prefix}_LIBRARY)
  if(NOT ${prefix}_INCLUDE_DIR OR NOT ${prefix}_LIBRARY)
    set(spare_${name}_FOUND FALSE PARENT_SCOPE)
    return()
  endif()
  set(spare_${name}_FOUND TRUE PARENT_SCOPE)
  if(TARGET spare::${name})
    return()
  endif()
  # After add_subdirectory, the parent project must see the target too.
  get_target_property(installed spare::spare IMPORTED)
  set(scope "")
  if(NOT installed)
    set(scope GLOBAL)
  endif()
  add_library(spare::${name} INTERFACE IMPORTED ${scope})
  target_include_directories(spare::${name} INTERFACE ${${prefix}_INCLUDE_DIR})
  target_link_libraries(spare::${name} INTERFACE spare::spare ${${prefix}_LIBRARY})
endfunction()

spare_optional_library(libsvm svm.h svm)
spare_optional_library(dlib dlib/optimization/optimization_solve_qp3_using_smo.h dlib)
