# Tests give the programs an environment of their own, and nobody reads the standard error of a
# daemon or a supervisor. So each program has the folder for its reports built in, and ctest fails
# if it finds any there.

add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=undefined)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=address,undefined)
if(GRID_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

set(reports ${PROJECT_BINARY_DIR}/sanitizer-reports)
file(MAKE_DIRECTORY ${reports})

file(CONFIGURE OUTPUT sanitizer_options.cpp CONTENT [[
extern "C" const char* __asan_default_options() {
  return "log_path='@reports@/report':log_exe_name=1:handle_abort=1";
}
extern "C" const char* __ubsan_default_options() {
  return "log_path='@reports@/report':log_exe_name=1:print_stacktrace=1";
}
]] @ONLY)
add_library(sanitizer_options OBJECT ${PROJECT_BINARY_DIR}/sanitizer_options.cpp)
target_compile_options(sanitizer_options PRIVATE -fno-sanitize=all)
link_libraries(sanitizer_options)

file(CONFIGURE OUTPUT CTestCustom.cmake CONTENT [[
set(CTEST_CUSTOM_PRE_TEST "find \"@reports@\" -type f -delete")
set(CTEST_CUSTOM_POST_TEST
    "\"@CMAKE_COMMAND@\" \"-DREPORTS=@reports@\" -P \"@CMAKE_CURRENT_LIST_DIR@/sanitizer_reports.cmake\"")
]] @ONLY)
