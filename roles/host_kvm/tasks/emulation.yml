---
- name: Refuse to emulate unasked
  ansible.builtin.fail:
    msg: >-
      {{ inventory_hostname }} cannot use KVM. {{ __host_kvm_obstacle }}
      Or set host_kvm_allow_emulation to true to try the lab with emulated guests, whose numbers say nothing about KVM.
  when: not host_kvm_allow_emulation | bool

- name: Warn of emulation
  layercost.lab.display:
    msg: >-
      The guests of {{ inventory_hostname }} are emulated, so their numbers say nothing about KVM, which it cannot use.
      {{ __host_kvm_obstacle }}
    warning: true
