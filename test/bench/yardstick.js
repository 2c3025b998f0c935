// A fixed amount of arithmetic on an array and a map. Its time is the unit of the speed budgets, so that they carry
// between machines.
const SIEVE_SIZE = 30_000;
const ROUNDS = 2800;

const composite = new Uint8Array(SIEVE_SIZE);
const primesByLastDigits = new Map();

function sieve() {
  composite.fill(0);
  for (let number = 2; number < SIEVE_SIZE; number++) {
    if (composite[number]) continue;
    primesByLastDigits.set(number % 1000, number);
    for (let multiple = 2 * number; multiple < SIEVE_SIZE; multiple += number) composite[multiple] = 1;
  }
}

for (let round = 0; round < ROUNDS; round++) sieve();
console.log(primesByLastDigits.size);
