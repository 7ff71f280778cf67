cudafy_test(module cudafy_module)
cudafy_fuzzer(cdfy SOURCES fuzz/cdfy_fuzzer.cpp USES cudafy_builder cudafy::pugixml RUNS 5000
    SEEDS fixtures/modules/format-1.cdfy fixtures/modules/format-2.cdfy fixtures/modules/format-1-built.cdfy
        fixtures/modules/Tint.cdfy fixtures/modules/old-layout.cdfy)
