<?php
// Nested arrays as records: build, join, group and rank.

function orders(int $count, array $products): array
{
    $orders = [];
    for ($id = 1; $id <= $count; $id++) {
        $order = ['id' => $id, 'customer' => 'c' . $id * 7 % 211, 'country' => ['de', 'fr', 'us', 'jp'][$id % 4], 'lines' => []];
        for ($i = 0; $i <= $id % 5; $i++) {
            $order['lines'][] = ['product' => ($id * 13 + $i * 29) % count($products), 'quantity' => 1 + ($id + $i) % 7];
        }
        $orders[] = $order;
    }
    return $orders;
}

function summary(array $orders, array $products): array
{
    $totals = [];
    foreach ($orders as $order) {
        foreach ($order['lines'] as ['product' => $product, 'quantity' => $quantity]) {
            $item = $products[$product];
            $amount = $item['price'] * $quantity * ($quantity > 4 ? 0.9 : 1.0);
            $totals[$order['country']][$item['category']] ??= ['amount' => 0.0, 'units' => 0, 'buyers' => []];
            $entry = &$totals[$order['country']][$item['category']];
            $entry['amount'] += $amount;
            $entry['units'] += $quantity;
            $entry['buyers'][$order['customer']] = true;
            unset($entry);
        }
    }
    return $totals;
}

$products = [];
for ($i = 0; $i < 300; $i++) {
    $products[] = ['name' => "item $i", 'category' => 'group' . $i % 12, 'price' => 2.5 + $i % 40];
}
$score = 0.0;
for ($round = 0; $round < ($argv[1] ?? 10) * 50; $round++) {
    foreach (summary(orders(2000 + $round % 7, $products), $products) as $groups) {
        foreach ($groups as $entry) {
            $score += $entry['amount'] / $entry['units'] + count($entry['buyers']);
        }
    }
}
printf("score %.3f\n", $score);
