---
galaxy_info:
  author: The layercost.lab maintainers
  description: Measure a Java web application on Tomcat and H2 with JMeter.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: GenericLinux
      versions: [all]
dependencies: []
