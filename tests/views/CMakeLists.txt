grid_test(views harness effects_notify)
# Apart from the rest, since it needs the real ntfy, and a network of its own.
grid_add_test(ntfy ${PROJECT_SOURCE_DIR}/tests/real_agents/isolate.sh $<TARGET_FILE:views_test>
              --run_test=ntfy)
