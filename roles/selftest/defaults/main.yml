---
selftest_hosts: []
selftest_os: ""
selftest_address: ""
selftest_guest: {}
selftest_report: selftest.md
