foreach(subject process agents sandbox git forge cards recognizer settings memory prompts folder import work
                views notify)
  add_subdirectory(${subject})
endforeach()
