cmake_minimum_required(VERSION 3.16)
project(ns_reasoner_interfaces)

find_package(action_msgs REQUIRED)
find_package(ament_cmake REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(sensor_msgs REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB definitions RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS action/*.action msg/*.msg srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${definitions}
  DEPENDENCIES action_msgs builtin_interfaces geometry_msgs sensor_msgs std_msgs)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
