---
header:
  profile-version: 1
  binary-name: app
  profile-flags: [sample]
  profile-origin: branch profile reader
  profile-events: 'cycles:u:'
functions:
- name: f
  fid: 1
  hash: 1
  exec: 0
  nblocks: 2
  blocks:
  - {bid: 0, insns: 44, events: 15909}
  - {bid: 1, insns: 4, events: 2000}
- name: g
  fid: 2
  hash: 2
  exec: 0
  nblocks: 1
  blocks:
  - {bid: 0, insns: 2, events: 2500}
