---
# The logins of the test cloud, which only its own namespaces reach.
clouds:
  lab:
    region_name: RegionOne
    auth:
      auth_url: http://10.220.0.1:5000/v3
      username: lab
      password: lab-secret-7f3a1d
      project_name: lab
      user_domain_name: Default
      project_domain_name: Default
  other:
    region_name: RegionOne
    auth:
      auth_url: http://10.220.0.1:5000/v3
      username: other
      password: other-secret-b82e60
      project_name: other
      user_domain_name: Default
      project_domain_name: Default
  admin:
    region_name: RegionOne
    auth:
      auth_url: http://10.220.0.1:5000/v3
      username: admin
      password: admin-secret-95dc47
      project_name: lab
      user_domain_name: Default
      project_domain_name: Default
