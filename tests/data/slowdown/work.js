// The argument multiplies the work of render.
function parse(count) {
    let sum = 0;
    for (let i = 0; i < count; i++) sum = (sum * 31 + i) % 1000003;
    return sum;
}

function render(count) {
    let sum = 0;
    for (let i = 0; i < count; i++) sum = (sum * 37 + i) % 1000033;
    return sum;
}

function save(count) {
    let sum = 0;
    for (let i = 0; i < count; i++) sum = (sum * 41 + i) % 1000037;
    return sum;
}

const factor = Number(process.argv[2]);
let total = 0;
for (let i = 0; i < 200; i++) total += parse(70000) + render(70000 * factor) + save(70000);
console.log(total);
