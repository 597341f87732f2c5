foreach(subject process agents git cards recognizer settings)
  add_subdirectory(${subject})
endforeach()
