// A small program to profile. SLOW=2 doubles the work of checksum.
const slow = Number(process.env.SLOW || 1);
globalThis.kept = [];

function fibonacci(n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

function checksum(rounds) {
  let sum = 0;
  for (let i = 0; i < rounds; i++) sum = (sum * 31 + i) % 65521;
  return sum;
}

function build(size) {
  const rows = Array.from({ length: size }, (_, i) => ({ key: (i * 7919) % size }));
  return rows.sort((a, b) => a.key - b.key);
}

for (let round = 0; round < 3; round++) {
  fibonacci(27);
  checksum(1500000 * slow);
  kept.push(build(8000));
}
