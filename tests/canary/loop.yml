---
- name: Run the engine's kind of loop twice
  hosts: first
  gather_facts: false
  become: true
  tasks:
    - name: Visit the hosts
      canary_loop: &route
        route: [first, second, first, third, second]
      delegate_to: "{{ lookup('layercost.lab.step_host') }}"
      loop: "{{ range(20) | list }}"
      loop_control:
        break_when: not one.more
      register: one

    - name: Visit them again
      canary_loop: *route
      delegate_to: "{{ lookup('layercost.lab.step_host') }}"
      loop: "{{ range(20) | list }}"
      loop_control:
        break_when: not two.more
      register: two

    - name: Keep each pass of both loops for the tests
      ansible.builtin.copy:
        content: "{{ [one.results, two.results] | to_json }}"
        dest: "{{ canary_output }}"
        mode: "0600"
