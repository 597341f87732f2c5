foreach(subject process agents sandbox git forge cards recognizer settings memory prompts folder import work
                views notify testing)
  add_subdirectory(${subject})
endforeach()
