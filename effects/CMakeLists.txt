foreach(subject process agents git cards recognizer settings prompts work)
  add_subdirectory(${subject})
endforeach()
