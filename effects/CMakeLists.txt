foreach(subject process agents git forge cards recognizer settings prompts folder work)
  add_subdirectory(${subject})
endforeach()
