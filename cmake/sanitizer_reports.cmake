# Prints the sanitizers' reports in the folder REPORTS, and fails if there are any.

file(GLOB reports ${REPORTS}/*)
foreach(report IN LISTS reports)
  file(READ ${report} text)
  message("${report}:\n${text}")
endforeach()
if(reports)
  message(FATAL_ERROR "The sanitizers have left reports in ${REPORTS}")
endif()
