---
__toolbox_java:
  build_packages: [binutils, openjdk-21-jdk-headless]
  parts:
    - "{{ __toolbox_parts }}/jre"
