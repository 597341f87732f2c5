find_package(rapidcheck REQUIRED)
grid_test(files harness effects_folder rapidcheck)
