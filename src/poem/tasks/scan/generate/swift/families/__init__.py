"""Templates by theme. They use the notation of `poem.tasks.scan.generate.template`, and:

$x $n $d            untrusted text, Int and Data
$y $m               other text and another Int, which never reach the risky call
$v                  a value made from $x, or $x itself if the template declares none
`text {name}`       a string, built in any of Swift's ways
require condition   gives up unless it holds; dropped if the condition is empty
func ...            as the first line, a signature that a framework dictates
"""
