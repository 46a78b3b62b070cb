cmake_minimum_required(VERSION 3.25)
project(embedding LANGUAGES CXX)

find_package(Bridge REQUIRED)

add_executable(embedding main.cc)
target_link_libraries(embedding PRIVATE Bridge::bridge)
