function hash(n) { let sum = 0; while (n--) sum = (sum * 31 + n) % 1000003; return sum; }
function parse() { return hash(30000000) + 1; }
function render() { return hash(10000000) + 1; }
document.title = parse() + render();
