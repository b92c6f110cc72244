---
__toolbox_mongodb:
  packages: [libcurl4t64, libsnappy1v5, libssl3t64, libyaml-cpp0.8]
  build_packages: [binutils, openjdk-21-jdk-headless, unzip, zstd]
  parts:
    - "{{ __toolbox_parts }}/mongod"
    - "{{ __toolbox_parts }}/jre"
    - "{{ __toolbox_parts }}/ycsb"
