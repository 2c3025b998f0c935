// A fixed amount of array and map work. Its time is the unit of the speed budgets, so they carry between machines.
const SIEVE_SIZE = 200_000;
const ROUNDS = 300;

const primesByLastDigits = new Map();
for (let round = 0; round < ROUNDS; round++) {
  const composite = new Uint8Array(SIEVE_SIZE);
  for (let number = 2; number < SIEVE_SIZE; number++) {
    if (composite[number]) continue;
    primesByLastDigits.set(number % 1000, (primesByLastDigits.get(number % 1000) ?? 0) + 1);
    for (let multiple = 2 * number; multiple < SIEVE_SIZE; multiple += number) composite[multiple] = 1;
  }
}
console.log(primesByLastDigits.size);
