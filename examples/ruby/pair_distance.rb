# frozen_string_literal: true

# The mean distance between 1024 points. The table of pairs is never stored.
#
#   LD_LIBRARY_PATH=build/release/lib ruby examples/ruby/pair_distance.rb
require 'ffi'

module Omniarray
  extend FFI::Library
  ffi_lib 'libomniarray.so.0'
  attach_function :oa_last_error, [], :string
  attach_function :oa_array_free, [:pointer], :void
  attach_function :oa_values_free, [:pointer], :void
  {
    oa_dtype_find: %i[string pointer],
    oa_array_from_host: %i[buffer_in size_t int size_t buffer_in pointer],
    oa_array_item: %i[pointer pointer],
    oa_array_device: %i[pointer pointer],
    oa_device_text: %i[pointer string pointer],
    oa_values_new: %i[pointer],
    oa_values_add_array: %i[pointer string pointer],
    oa_values_add_int: %i[pointer string int64],
    oa_apply: %i[string pointer pointer]
  }.each { |name, parameters| attach_function name, parameters, :int }

  module_function

  def check(result) = result.zero? || raise(oa_last_error)

  # Calls a function whose last parameter receives a `type`.
  def fetch(type, name, *arguments)
    output = FFI::MemoryPointer.new(type)
    check(send(name, *arguments, output))
    output.read(type)
  end

  def owned(handle, free = :oa_array_free) = FFI::AutoPointer.new(handle, method(free))

  def from_binary(bytes, dtype, shape)
    type = fetch(:int, :oa_dtype_find, dtype)
    owned(fetch(:pointer, :oa_array_from_host, bytes, bytes.bytesize, type, shape.size, shape.pack('q*')))
  end

  # Any function of the library, such as apply(:sum, x, axis: 1).
  def apply(function, *positional, **named)
    values = owned(fetch(:pointer, :oa_values_new), :oa_values_free)
    (positional.map { |value| [nil, value] } + named.to_a).each do |name, value|
      check(send(value.is_a?(Integer) ? :oa_values_add_int : :oa_values_add_array, values, name&.to_s, value))
    end
    owned(fetch(:pointer, :oa_apply, function.to_s, values))
  end
end

oa = Omniarray
count = 1024
random = Random.new(1)
coordinates = Array.new(count) { Array.new(3) { random.rand } }
packed = coordinates.flatten.pack('d*') # as Numo::DFloat#to_binary gives

points = oa.from_binary(packed, 'float64', [count, 3])
delta = oa.apply(:subtract, oa.apply(:expand_dims, points, axis: 1), points)
distances = oa.apply(:sqrt, oa.apply(:sum, oa.apply(:square, delta), axis: 2))
mean = oa.fetch(:double, :oa_array_item, oa.apply(:sum, distances)) / (count * (count - 1))

device = oa.fetch(:pointer, :oa_device_text, oa.fetch(:pointer, :oa_array_device, points), 'id').read_string
plain = coordinates.combination(2).map { |a, b| Math.sqrt(a.zip(b).sum { |p, q| (p - q)**2 }) }
abort "plain Ruby gives #{plain.sum / plain.size}, not #{mean}" unless (plain.sum / plain.size - mean).abs < 1e-12
puts "mean distance #{mean.round(6)} on #{device}, as in plain Ruby"
