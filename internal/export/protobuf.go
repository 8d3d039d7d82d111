package export

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// A message is an encoded protocol buffer. The field numbers in this file are those of onnx.proto.
type message []byte

func (m message) number(field protowire.Number, n int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(n))
}

func (m message) texts(field protowire.Number, texts ...string) message {
	for _, text := range texts {
		m = protowire.AppendString(protowire.AppendTag(m, field, protowire.BytesType), text)
	}
	return m
}

func (m message) nest(field protowire.Number, inner ...message) message {
	for _, bytes := range inner {
		m = protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), bytes)
	}
	return m
}

// An elementType is a TensorProto.DataType.
type elementType int

const (
	floatType  elementType = 1
	intType    elementType = 7
	stringType elementType = 8
	doubleType elementType = 11
)

// The versions that a file asks for. They date from 2020, so that old runtimes will do.
const (
	irVersion = 7
	opset     = 13
	mlOpset   = 2
	mlDomain  = "ai.onnx.ml"
)

// A graphProto holds the parts of a graph, each already encoded.
type graphProto struct{ nodes, initializers, inputs, outputs []message }

// modelProto makes a whole file. Its properties are keys with their values.
func modelProto(g graphProto, properties ...[2]string) message {
	graph := message{}.nest(1, g.nodes...).texts(2, "nnctl").nest(5, g.initializers...).nest(11, g.inputs...).nest(12, g.outputs...)
	m := message{}.number(1, irVersion).texts(2, "nnctl").nest(7, graph).
		nest(8, message{}.number(2, opset), message{}.texts(1, mlDomain).number(2, mlOpset))
	for _, p := range properties {
		m = m.nest(14, message{}.texts(1, p[0]).texts(2, p[1]))
	}
	return m
}

func nodeProto(domain, op string, inputs []string, output string, attributes ...message) message {
	return message{}.texts(1, inputs...).texts(2, output).texts(4, op).nest(5, attributes...).texts(7, domain)
}

func intAttribute(name string, n int) message {
	return message{}.texts(1, name).number(3, n).number(20, 2)
}

func intsAttribute(name string, numbers ...int) message {
	m := message{}.texts(1, name).number(20, 7)
	for _, n := range numbers {
		m = m.number(8, n)
	}
	return m
}

func stringsAttribute(name string, texts []string) message {
	return message{}.texts(1, name).texts(9, texts...).number(20, 8)
}

func tensorProto(name string, t elementType, numbers []float64, shape ...int) message {
	var m, raw message
	for _, side := range shape {
		m = m.number(1, side)
	}
	for _, x := range numbers {
		switch t {
		case floatType:
			raw = binary.LittleEndian.AppendUint32(raw, math.Float32bits(float32(x)))
		case doubleType:
			raw = binary.LittleEndian.AppendUint64(raw, math.Float64bits(x))
		default:
			raw = binary.LittleEndian.AppendUint64(raw, uint64(int64(x)))
		}
	}
	return m.number(2, int(t)).texts(8, name).nest(9, raw)
}

// valueInfoProto describes an input or an output of shape [N, width].
func valueInfoProto(name, doc string, t elementType, width int) message {
	shape := message{}.nest(1, message{}.texts(2, "N"), message{}.number(1, width))
	tensor := message{}.number(1, int(t)).nest(2, shape)
	return message{}.texts(1, name).nest(2, message{}.nest(1, tensor)).texts(3, doc)
}
