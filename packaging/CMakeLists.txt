# What `cmake --install` and `cpack` put on a machine.
include(GNUInstallDirs)

set(pages ${CMAKE_CURRENT_BINARY_DIR}/man1)
add_custom_command(
  OUTPUT ${pages}/gridctl.1
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${pages}
  COMMAND gridctl help --man ${pages} > /dev/null
  DEPENDS gridctl
  COMMENT "Writing the man pages")
add_custom_target(man_pages ALL DEPENDS ${pages}/gridctl.1)

# The three programs find each other in one folder.
install(TARGETS gridctl gridd grid-supervisor)
file(CREATE_LINK gridctl ${CMAKE_CURRENT_BINARY_DIR}/grid SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/grid TYPE BIN)

install(DIRECTORY ${pages}/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES gridd.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES gridd@.service DESTINATION lib/systemd/user)

set(share ${CMAKE_INSTALL_DATADIR})
install(FILES apparmor.d/grid DESTINATION ${share}/grid/apparmor.d)
install(DIRECTORY kubernetes DESTINATION ${share}/grid)
foreach(name gridctl grid)
  install(FILES completion.bash DESTINATION ${share}/bash-completion/completions RENAME ${name})
  install(FILES completion.fish DESTINATION ${share}/fish/vendor_completions.d RENAME ${name}.fish)
endforeach()
# Debian's zsh looks in the first under /usr, and in the second under /usr/local.
foreach(folder vendor-completions site-functions)
  install(FILES completion.zsh DESTINATION ${share}/zsh/${folder} RENAME _gridctl)
endforeach()

install(FILES ../README.md TYPE DOC)
install(FILES ../LICENSE TYPE DOC RENAME copyright)
# The notices of the libraries that are linked into the programs, as the distribution gives them.
foreach(package libc6-dev libcapnp-dev librocksdb-dev libutf8proc-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices RENAME ${package} OPTIONAL)
endforeach()
install(DIRECTORY ../docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Grid maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "runs coding agents across a board of cards")
set(CPACK_PACKAGE_DESCRIPTION
    "Grid has agents plan, build and verify work in your git repositories,
unattended. Every step is an event in a durable log.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "bubblewrap, git, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gh, curl")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/debian/postinst
                                       ${CMAKE_CURRENT_SOURCE_DIR}/debian/postrm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
