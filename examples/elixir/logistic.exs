# Ten rounds of the logistic map over a binary, fused into one kernel.
#
#   elixir examples/elixir/logistic.exs build/release/lib/logistic_nif
#
# A dirty scheduler has a small stack. For very long expressions, add: --erl "+sssdcpu 128"
defmodule Logistic do
  def load(path), do: :erlang.load_nif(String.to_charlist(path), 0)

  @doc "Gives `{:ok, binary, device}` or `{:error, message}`."
  def iterate(_binary, _rounds), do: :erlang.nif_error(:not_loaded)

  def plain(x, rounds), do: Enum.reduce(1..rounds, x, fn _, x -> rem(22 * x * (x + 1), 6_700_417) end)
end

[nif] = System.argv()
:ok = Logistic.load(nif)

pack = fn numbers -> for x <- numbers, into: <<>>, do: <<x::signed-native-64>> end
numbers = 0..999_999
{:ok, result, device} = Logistic.iterate(pack.(numbers), 10)
^result = pack.(Enum.map(numbers, &Logistic.plain(&1, 10)))
{:error, message} = Logistic.iterate(<<1, 2, 3>>, 10)

IO.puts("three bytes are refused: #{message}")
IO.puts("#{div(byte_size(result), 8)} values on #{device}, as in plain Elixir")
