---
__toolbox_trade:
  packages: [conntrack]
  build_packages: [binutils, openjdk-21-jdk-headless]
  parts:
    - "{{ __toolbox_parts }}/jre"
    - "{{ __toolbox_parts }}/java_launcher"
    - "{{ __toolbox_parts }}/tomcat"
    - "{{ __toolbox_parts }}/trade"
    - "{{ __toolbox_parts }}/visits"
