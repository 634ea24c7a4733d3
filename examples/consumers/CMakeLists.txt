# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.20)
project(ferry_consumers C Fortran)
find_package(ferry 0.1 REQUIRED)
find_package(OpenMP REQUIRED)

add_executable(cmake_static plain.c)
target_link_libraries(cmake_static PRIVATE ferry::ferry)

add_executable(cmake_shared plain.c)
target_link_libraries(cmake_shared PRIVATE ferry::shared)

# Ferry comes first, so that its OpenMP runtime serves the whole program.
add_executable(cmake_fortran sections.f90)
target_link_libraries(cmake_fortran PRIVATE ferry::fortran ferry::ferry OpenMP::OpenMP_Fortran)

enable_testing()
foreach(program cmake_static cmake_shared cmake_fortran)
    add_test(NAME ${program} COMMAND ${program})
endforeach()
