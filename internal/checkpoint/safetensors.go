// A safetensors file is a 64-bit length, a JSON index of that many bytes, and the tensors, each
// contiguous and in row-major order.

package checkpoint

import "github.com/nlpodyssey/safetensors"

var safetensorsTypes = map[safetensors.DType]numberType{
	safetensors.F32:  float32Type,
	safetensors.F16:  float16Type,
	safetensors.BF16: bfloat16Type,
}

func isSafetensors(content []byte) bool { return len(content) > 8 && content[8] == '{' }

func readSafetensors(content []byte) (tensors map[string]*view, err error) {
	defer recoverAsError(&err)
	parsed, err := safetensors.Deserialize(content)
	if err != nil {
		return nil, err
	}
	tensors = map[string]*view{}
	for _, named := range parsed.Tensors() {
		tensor := named.TensorView
		number, isFloat := safetensorsTypes[tensor.DType()]
		if !isFloat {
			number.name = tensor.DType().String()
		}
		rank := len(tensor.Shape())
		v := &view{shape: make([]int, rank), strides: make([]int, rank)}
		length := 1
		for axis := rank - 1; axis >= 0; axis-- {
			v.shape[axis], v.strides[axis] = int(tensor.Shape()[axis]), length
			length *= v.shape[axis]
		}
		v.storage = &storage{number, length, tensor.Data()}
		tensors[named.Name] = v
	}
	return tensors, nil
}
