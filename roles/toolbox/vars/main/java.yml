---
__toolbox_java:
  build_packages: [binutils, openjdk-21-jdk-headless]
  parts:
    - "{{ __toolbox_parts }}/jre"
    - "{{ __toolbox_parts }}/java_launcher"
    - "{{ __toolbox_parts }}/jmeter"
    - "{{ __toolbox_parts }}/jmeter_extras"
    - "{{ __toolbox_parts }}/tomcat"
    - "{{ __toolbox_parts }}/trade"
    - "{{ __toolbox_parts }}/scimark"
