--TEST--
version_compare orders every kind of part
--FILE--
<?php
$versions = ['1.0pl1', '1.10', '1.0', '1.0RC2', '1.0-dev', '1', '1.0.1', '1.0b10', '1.0a', '1.0-beta.2', '1.0-odd', '1.9'];
usort($versions, 'version_compare');
echo implode(' ', $versions), ' ', json_encode([version_compare('1.0', '1_0', 'eq'), version_compare('', '0'), version_compare('2', '10', '<')]);
--EXPECT--
1 1.0-odd 1.0-dev 1.0a 1.0-beta.2 1.0b10 1.0RC2 1.0 1.0.1 1.0pl1 1.9 1.10 [true,-1,true]
