# The examples over the C interface. Each is tested where its language is installed.
add_executable(example-row-sums c/row_sums.c)
set_target_properties(example-row-sums PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(example-row-sums PRIVATE omniarray::omniarray)
add_dependencies(example-row-sums omniarray_plugins)
omniarray_add_test(example.c COMMAND example-row-sums)
set_tests_properties(example.c PROPERTIES PASS_REGULAR_EXPRESSION "^14 77\n")

# The output must match `expected`, in which BACKEND stands for the one that was asked for.
function(test_language language is_installed expected)
  foreach(backend IN ITEMS openmp opencl)
    set(name example.${language}.${backend})
    if(NOT is_installed OR NOT TARGET omniarray_${backend})
      add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: it needs ${language} and ${backend}")
      set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
      continue()
    endif()
    omniarray_add_test(${name} COMMAND ${ARGN}
      ENVIRONMENT OMNIARRAY_BACKEND=${backend} LD_LIBRARY_PATH=${CMAKE_LIBRARY_OUTPUT_DIRECTORY} LANG=C.UTF-8)
    string(REPLACE BACKEND ${backend} pattern "${expected}")
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
  endforeach()
endfunction()

find_program(RUBY_PROGRAM ruby)
execute_process(COMMAND ${RUBY_PROGRAM} -e "require 'ffi'; print 'YES'" OUTPUT_VARIABLE has_ruby ERROR_QUIET)
test_language(ruby "${has_ruby}" "mean distance 0\\.6[0-9]+ on BACKEND:0, as in plain Ruby"
  ${RUBY_PROGRAM} ${CMAKE_CURRENT_SOURCE_DIR}/ruby/pair_distance.rb)

find_program(CLOJURE_PROGRAM clojure)
find_file(JNA_JAR jna.jar PATH_SUFFIXES share/java)
if(CLOJURE_PROGRAM AND JNA_JAR)
  set(has_clojure YES)
endif()
test_language(clojure "${has_clojure}" "serial:0 .*\\(\\(58.0 64.0\\) \\(139.0 154.0\\)\\) on BACKEND:0"
  ${CLOJURE_PROGRAM} -cp ${JNA_JAR} ${CMAKE_CURRENT_SOURCE_DIR}/clojure/matmul.clj)

find_program(ELIXIR_PROGRAM elixir)
find_path(ERLANG_INCLUDE_DIR erl_nif.h PATH_SUFFIXES lib/erlang/usr/include PATHS /usr /usr/local)
if(ELIXIR_PROGRAM AND ERLANG_INCLUDE_DIR)
  set(has_elixir YES)
  add_library(logistic_nif MODULE elixir/logistic_nif.c)
  set_target_properties(logistic_nif PROPERTIES PREFIX "" C_VISIBILITY_PRESET default)
  target_include_directories(logistic_nif SYSTEM PRIVATE ${ERLANG_INCLUDE_DIR})
  target_link_libraries(logistic_nif PRIVATE omniarray::omniarray)
  add_dependencies(logistic_nif omniarray_plugins)
endif()
test_language(elixir "${has_elixir}" "not 3\n1000000 values on BACKEND:0, as in plain Elixir"
  ${ELIXIR_PROGRAM} ${CMAKE_CURRENT_SOURCE_DIR}/elixir/logistic.exs ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/logistic_nif)
