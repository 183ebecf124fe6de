cmake_minimum_required(VERSION 4.4)
project(example CXX)

if(PENDULA_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(pendula GIT_REPOSITORY ${PENDULA_GIT_URL} GIT_TAG HEAD)
    FetchContent_MakeAvailable(pendula)
else()
    find_package(pendula 0.1 REQUIRED)
endif()

add_executable(example example.cpp)
target_link_libraries(example PRIVATE pendula::pendula)
