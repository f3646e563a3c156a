;; Lists the devices, then multiplies two matrices with an OpenCL C kernel.
;;
;;   LD_LIBRARY_PATH=build/release/lib clojure -cp /usr/share/java/jna.jar examples/clojure/matmul.clj
(ns matmul
  (:import [com.sun.jna Memory NativeLibrary]))

(def library (NativeLibrary/getInstance "omniarray"))

(defn call
  "Calls a function of the C interface, and throws its message if it fails."
  [function & arguments]
  (when-not (zero? (.invokeInt (.getFunction library function) (object-array arguments)))
    (throw (ex-info (.invokeString (.getFunction library "oa_last_error") (object-array 0) false) {}))))

(defn output
  "Calls one whose last parameter receives the result, and gives the memory that holds it."
  [function & arguments]
  (let [memory (Memory. 8)]
    (apply call function (concat arguments [memory]))
    memory))

(defn handle [& arguments] (.getPointer (apply output arguments) 0))
(defn free [function pointer] (.invokeVoid (.getFunction library function) (object-array [pointer])))
(defn about [device property] (.getString (handle "oa_device_text" device property) 0))

(def source "
kernel void product(int inner, global const float* a, global const float* b, global float* c) {
  const int column = get_global_id(0), row = get_global_id(1), columns = get_global_size(0);
  float sum = 0;
  for (int k = 0; k < inner; ++k) sum += a[row * inner + k] * b[k * columns + column];
  c[row * columns + column] = sum;
}")

(defn multiply [a b]
  (let [[rows inner columns] [(count a) (count b) (count (first b))]
        float32 (.getInt (output "oa_dtype_find" "float32") 0)
        pack (fn [matrix]
               (let [items (float-array (flatten matrix))]
                 (doto (Memory. (* 4 (alength items))) (.write 0 items 0 (alength items)))))
        ;; The kernel uses these where they are, so they stay open until it is done.
        memory [(pack a) (pack b) (Memory. (* 4 rows columns))]
        values (handle "oa_values_new")
        _ (call "oa_values_add_text" values nil source)
        kernel (handle "oa_kernel_new" "grid" values)]
    (try
      (call "oa_values_clear" values)
      (call "oa_values_add_int" values nil (long inner))
      (doseq [[intent block] (map vector ["in" "in" "out"] memory)]
        (call "oa_values_add_memory" values intent block (quot (.size block) 4) float32))
      (call "oa_values_add_ints" values "grid" (long-array [columns rows]) 2)
      (call "oa_kernel_launch" kernel values nil)
      (partition columns (.getFloatArray (last memory) 0 (* rows columns)))
      (finally
        (run! #(.close %) memory)
        (free "oa_kernel_free" kernel)
        (free "oa_values_free" values)))))

(dotimes [index (.getLong (output "oa_device_count") 0)]
  (let [device (handle "oa_device_at" index)]
    (println (about device "id") (about device "name"))))

(println (multiply [[1 2 3] [4 5 6]] [[7 8] [9 10] [11 12]])
         "on" (about (handle "oa_device_default") "id"))
